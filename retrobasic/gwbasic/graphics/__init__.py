"""GW-BASIC's rules for drawing, exact to the pixel. Their keywords are in `keywords`."""

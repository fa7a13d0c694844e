"""The hardware. Devices know neither BASIC nor the host, so a port can drive them too."""

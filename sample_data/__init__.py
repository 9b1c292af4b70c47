"""An invented newscast. Installed as `newsface.shipped.sample_data`."""

"""Pipeline recipes. Installed as `newsface.shipped.pipelines`."""

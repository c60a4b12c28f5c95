"""Environment variables, and the packages that manifests publish and depend on."""

"""Getting panesitter going: `init`, `doctor` and `service`."""

"""Words to meaning, what the host does about it, and the lines it says. No devices."""

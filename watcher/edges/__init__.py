"""Everything that touches the world: tmux, processes, the store, the config, alerts, and the loop that joins them."""

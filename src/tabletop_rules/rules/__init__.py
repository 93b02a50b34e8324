"""What authors write with: rules, settings, states, actions, events, views and variants."""

"""What authors write with: rules, settings, states, actions, events and views."""

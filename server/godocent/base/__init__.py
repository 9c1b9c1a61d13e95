"""What every tier shares: the model, errors, settings, budgets and loads, and storage."""

"""What a run or an experiment did, and why."""

"""What happens at each git event and agent event. Joins the parts."""

"""What each printed figure is: its subject, period, unit and sign."""

"""Google's and Microsoft's calendars, read through the owner's own sign-in."""

"""How an option could cost less: `changes` works out what to try, and `pricing` what each change would save."""

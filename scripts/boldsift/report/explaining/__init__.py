"""The exhibits that explain a method, and those that referees ask for."""

"""Opinery: what customers praise and complain about, feature by feature."""

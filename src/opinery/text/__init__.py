"""Markup, words, sentences and language. Everything here keeps the offsets of the original text."""

"""Andes: a contract-first integration layer for retailers."""

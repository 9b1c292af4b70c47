"""Results in other systems' formats: one module a format, each a function of `Extract`s."""

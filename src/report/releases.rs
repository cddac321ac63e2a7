//! Release dates in the reports of `diff`.

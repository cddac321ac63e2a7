//! Changes and a command → proof.

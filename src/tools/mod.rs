//! What the prompt, an editor and the playground share. None of it runs a script.

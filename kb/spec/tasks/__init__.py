"""Works out the tasks of a spec, and stores them."""

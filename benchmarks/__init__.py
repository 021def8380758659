"""Each module prints its own figures. `./run nox -s bench -- NAME` runs one."""

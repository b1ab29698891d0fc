import inspect

import suchas


def test_every_public_function_has_a_signature_at_run_time():
    """`inspect` evaluates annotations, which fails on a name that only the type checker imports."""
    public = [getattr(suchas, name) for name in suchas.__all__]
    members = [member for owner in public for _, member in inspect.getmembers(owner, inspect.isfunction)]
    signatures = {
        each.__name__: inspect.signature(each) for each in filter(inspect.isfunction, public + members)
    }
    assert "executor" in signatures["extract_many"].parameters

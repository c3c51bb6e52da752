import typer

commands = typer.Typer()


def serve() -> None:
    raise typer.Exit(2)

package dev.squirrelmq.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command: it prints its result, or throws. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  abstract void run() throws IOException;

  @Override
  public final Integer call() throws IOException {
    run();
    return 0;
  }

  final SquirrelCommand root() {
    return (SquirrelCommand) requireNonNull(spec).root().userObject();
  }

  final Terminal terminal() {
    return root().terminal();
  }
}

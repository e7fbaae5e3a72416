package dev.squirrelmq.cli;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Key;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.json.Scalars;
import dev.squirrelmq.server.StartupException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of all commands: reads the arguments, and turns any failure into a line and a code. */
@Command(
    name = "squirrel",
    header =
        "Publish to a topic, and every subscriber gets the message, now or later, with a trace.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "`squirrel COMMAND --help` explains a command.",
      "Exit codes: 0 done, 1 failed, 2 bad input, 3 not permitted, 4 not found, 5 conflict,"
          + " 6 try later."
    })
final class SquirrelCommand {
  private static final List<Class<?>> COMMANDS =
      List.of(
          Serve.class,
          Demo.class,
          Publish.class,
          Tail.class,
          ShowTrace.class,
          ListMessages.class,
          Erase.class,
          TryExpression.class,
          SubscriptionCommands.class,
          DeadLetterCommands.class,
          ScheduledCommands.class,
          AppCommands.class,
          KeyCommands.class,
          SourceCommands.class,
          ListAudit.class,
          ShowHistory.class,
          Apply.class,
          Export.class,
          Adopt.class,
          Backup.class,
          Restore.class,
          Copy.class,
          Completion.class);

  private final Terminal terminal;
  private final List<Runnable> cleanups = new ArrayList<>();

  private SquirrelCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Runs a command line, and returns its exit code. */
  static int run(Terminal terminal, String... args) {
    if (Stream.of(args).anyMatch(argument -> argument.contains("\uFFFD"))) {
      terminal.note("squirrel: an argument is not text in this locale; set LC_ALL=C.UTF-8");
      return ExitCode.BAD_INPUT.number();
    }
    String[] line = args.length == 0 ? new String[] {"--help"} : commandFirst(args);
    SquirrelCommand root = new SquirrelCommand(terminal);
    try {
      return root.commandLine(line[0]).execute(line);
    } finally {
      root.cleanups.forEach(Runnable::run);
    }
  }

  /** Accepts the connection options before the command, where many people put them. */
  private static String[] commandFirst(String[] args) {
    int command = 0;
    while (command < args.length && args[command].matches("--json|--(url|token|app)(=.*)?")) {
      command += args[command].equals("--json") || args[command].contains("=") ? 1 : 2;
    }
    List<String> line = new ArrayList<>(List.of(args));
    if (command < args.length) {
      line.add(0, line.remove(command));
    }
    return line.toArray(String[]::new);
  }

  /** Reflection on every command is slow, so if {@code wanted} names one, only that is added. */
  CommandLine commandLine(String wanted) {
    CommandLine line = new CommandLine(this);
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(it -> it.getAnnotation(Command.class).name().equals(wanted))
            .toList();
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    addVersion(line);
    addHelp(line);
    return line.setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setUsageHelpWidth(100)
        .registerConverter(Duration.class, reading(Durations::parse))
        .registerConverter(Instant.class, reading(Scalars::instant))
        .registerConverter(MessageState.class, constant(MessageState.class))
        .registerConverter(DeliveryState.class, constant(DeliveryState.class))
        .registerConverter(Key.Role.class, constant(Key.Role.class))
        .registerConverter(AuditEntry.Kind.class, constant(AuditEntry.Kind.class))
        .setParameterExceptionHandler((e, args) -> misused(terminal, e))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(terminal, e));
  }

  Terminal terminal() {
    return terminal;
  }

  void atEnd(Runnable cleanup) {
    cleanups.add(cleanup);
  }

  private static void addHelp(CommandLine line) {
    line.getCommandSpec()
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .order(200)
                .description("Show this help.")
                .build())
        .usageMessage()
        .abbreviateSynopsis(true)
        .longOptionsMaxWidth(30)
        .sortOptions(false);
    if (line.getCommand() instanceof Serve) {
      line.getHelpSectionMap()
          .put(UsageMessageSpec.SECTION_KEY_FOOTER, help -> Serve.settingsHelp());
    }
    new HashSet<>(line.getSubcommands().values()).forEach(SquirrelCommand::addHelp);
  }

  private static void addVersion(CommandLine line) {
    String version = SquirrelCommand.class.getPackage().getImplementationVersion();
    line.getCommandSpec()
        .version("squirrel " + requireNonNullElse(version, "(not packaged)"))
        .addOption(
            OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
  }

  private static <T> ITypeConverter<T> reading(BiFunction<String, String, T> parser) {
    return text -> {
      try {
        return parser.apply("the value", text);
      } catch (SquirrelException e) {
        throw new TypeConversionException(e.detail());
      }
    };
  }

  private static <E> ITypeConverter<E> constant(Class<E> type) {
    return reading((field, text) -> Scalars.constant(field, text, type));
  }

  private static int misused(Terminal terminal, ParameterException e) {
    List<String> similar =
        e instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    terminal.note(
        "squirrel: "
            + e.getMessage()
            + (similar.isEmpty()
                ? "; see `" + command + " --help`"
                : "; did you mean " + similar.get(0) + "?"));
    return ExitCode.BAD_INPUT.number();
  }

  private static int failed(Terminal terminal, Exception e) throws Exception {
    ExitCode code;
    if (e instanceof CommandFailure failure) {
      code = failure.exitCode();
    } else if (e instanceof SquirrelException refusal) {
      code = ExitCode.of(refusal);
    } else if (e instanceof StartupException
        || e instanceof StoreException
        || e instanceof IOException) {
      code = ExitCode.FAILED;
    } else {
      throw e; // A fault in Squirrel itself, which deserves its stack trace.
    }
    terminal.note("squirrel: " + e.getMessage());
    return code.number();
  }
}

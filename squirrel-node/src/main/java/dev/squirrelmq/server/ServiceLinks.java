package dev.squirrelmq.server;

import java.util.regex.Pattern;

/**
 * The variables that Kubernetes gives a pod for each service in its namespace. For a service named
 * {@code squirrel} or {@code squirrel-something}, they look like a node's settings.
 */
public final class ServiceLinks {
  private static final Pattern NAME =
      Pattern.compile(
          ".+_(SERVICE_(HOST|PORT(_.+)?)|PORT_\\d+_(TCP|UDP|SCTP)(_(PROTO|PORT|ADDR))?)");
  private static final Pattern ADDRESS = Pattern.compile("(tcp|udp|sctp)://.*");

  private ServiceLinks() {}

  /** Whether a variable is a service link, and so is not a setting. */
  public static boolean includes(String name, String value) {
    return NAME.matcher(name).matches() || posesAsPort(name, value);
  }

  /**
   * Whether a variable has the form {@code SQUIRREL_PORT=tcp://10.0.0.1:7420}. A placeholder may
   * refer to any other service link, but a placeholder with this name expects a port number.
   */
  public static boolean posesAsPort(String name, String value) {
    return name.endsWith("_PORT") && ADDRESS.matcher(value).matches();
  }
}

package dev.squirrelmq;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named credential in an app.
 *
 * @param token given only when the key is made or rotated
 * @param graceUntil until when the token from before the last rotation also works
 */
public record Key(
    String name,
    Key.Settings settings,
    String version,
    Instant createdAt,
    @Nullable String token,
    @Nullable Instant graceUntil)
    implements Resource<Key.Settings> {
  /** The key name under which the admin token acts. */
  public static final String ADMIN = "admin";

  @Override
  public String toString() {
    return "Key[" + name + ", " + settings + "]";
  }

  /** What a key is for. */
  public enum Role {
    /** May do anything in its app. */
    OWNER,
    /** A third party, held to its patterns and tenants. */
    CLIENT,
    /** Reads all that an owner reads, except secrets, and changes nothing. */
    VIEWER
  }

  /** Lets a client see only the messages for which the expression {@code when} is true. */
  public record Filter(@Nullable String when) {
    public Filter {
      Rules.expression("filter.when", when);
    }
  }

  /**
   * What a key may do.
   *
   * @param publish patterns of the topics that a client may publish to; none by default
   * @param subscribe patterns that must cover those of a client's subscriptions; none by default
   * @param tenants the only tenants that a client may publish and receive; null for any
   * @param privateTargets whether its pushes may go to non-public addresses; granted by the admin
   * @param keepFor how long a delivery to a client's subscriptions may stay pending or dead before
   *     it is discarded; 14 days by default, and null for the other roles
   * @param filter hides messages from a client, in its deliveries and in all that it reads
   * @param transform an expression whose result, as JSON, is the only body that a client gets
   * @param bodies whether a viewer sees bodies, headers and receivers' replies; true by default,
   *     and null for the other roles
   */
  public record Settings(
      Role role,
      List<String> publish,
      List<String> subscribe,
      @Nullable List<String> tenants,
      @Nullable Double ratePerSecond,
      boolean privateTargets,
      @Nullable Duration keepFor,
      @Nullable Filter filter,
      @Nullable String transform,
      @Nullable Boolean bodies) {
    private static final Duration DEFAULT_KEEP_FOR = Duration.ofDays(14);

    public Settings(
        @Nullable Role role,
        @Nullable List<String> publish,
        @Nullable List<String> subscribe,
        @Nullable List<String> tenants,
        @Nullable Double ratePerSecond,
        boolean privateTargets,
        @Nullable Duration keepFor,
        @Nullable Filter filter,
        @Nullable String transform,
        @Nullable Boolean bodies) {
      Rules.rate(ratePerSecond);
      Rules.expression("transform", transform);
      this.filter = filter == null || filter.when() == null ? null : filter;
      this.transform = transform;
      if (role != null && role != Role.CLIENT && (this.filter != null || transform != null)) {
        throw new SquirrelException.Invalid(
            "filter and transform are only for client keys, so set them to null");
      }
      this.role = role == null ? Role.CLIENT : role;
      this.publish =
          publish == null
              ? List.of()
              : Rules.list("publish", publish, Limits.PATTERNS, Rules::pattern);
      this.subscribe =
          subscribe == null
              ? List.of()
              : Rules.list("subscribe", subscribe, Limits.PATTERNS, Rules::pattern);
      this.tenants =
          tenants == null ? null : Rules.list("tenants", tenants, Limits.PATTERNS, Rules::label);
      this.ratePerSecond = ratePerSecond;
      this.privateTargets = privateTargets;
      Rules.duration("keepFor", keepFor, Limits.SHORTEST_KEEPING, Limits.LONGEST_DELAY);
      Duration kept = keepFor == null ? DEFAULT_KEEP_FOR : keepFor;
      // The default passes, so that a client's settings with another role make an owner.
      if (this.role != Role.CLIENT && !kept.equals(DEFAULT_KEEP_FOR)) {
        throw Rules.broken(
            "keepFor",
            Durations.format(kept),
            "is only for client keys; an owner's deliveries are kept without limit, so set it to null");
      }
      this.keepFor = this.role == Role.CLIENT ? kept : null;
      if (role == Role.VIEWER && tenants != null) {
        throw new SquirrelException.Invalid(
            "a viewer reads the messages of every tenant, so set tenants to null");
      }
      boolean seesBodies = bodies == null || bodies;
      if (role != Role.VIEWER && !seesBodies) {
        throw new SquirrelException.Invalid(
            "bodies can be false only for a viewer key, so set it to null");
      }
      this.bodies = role == Role.VIEWER ? seesBodies : null;
    }

    /** Without {@code bodies}. */
    public Settings(
        @Nullable Role role,
        @Nullable List<String> publish,
        @Nullable List<String> subscribe,
        @Nullable List<String> tenants,
        @Nullable Double ratePerSecond,
        boolean privateTargets,
        @Nullable Duration keepFor,
        @Nullable Filter filter,
        @Nullable String transform) {
      this(
          role,
          publish,
          subscribe,
          tenants,
          ratePerSecond,
          privateTargets,
          keepFor,
          filter,
          transform,
          null);
    }

    /** Without expressions. */
    public Settings(
        @Nullable Role role,
        @Nullable List<String> publish,
        @Nullable List<String> subscribe,
        @Nullable List<String> tenants,
        @Nullable Double ratePerSecond,
        boolean privateTargets,
        @Nullable Duration keepFor) {
      this(role, publish, subscribe, tenants, ratePerSecond, privateTargets, keepFor, null, null);
    }

    /** Without expressions, and with the default {@code keepFor}. */
    public Settings(
        @Nullable Role role,
        @Nullable List<String> publish,
        @Nullable List<String> subscribe,
        @Nullable List<String> tenants,
        @Nullable Double ratePerSecond,
        boolean privateTargets) {
      this(role, publish, subscribe, tenants, ratePerSecond, privateTargets, null);
    }

    public static Settings owner() {
      return new Settings(Role.OWNER, null, null, null, null, false);
    }

    /** With {@code bodies} false, the viewer sees no body, header or receiver's reply. */
    public static Settings viewer(boolean bodies) {
      return new Settings(Role.VIEWER, null, null, null, null, false, null, null, null, bodies);
    }

    public static Settings client(List<String> publish, List<String> subscribe) {
      return new Settings(Role.CLIENT, publish, subscribe, null, null, false);
    }

    public Settings withKeepFor(Duration time) {
      return new Settings(
          role,
          publish,
          subscribe,
          tenants,
          ratePerSecond,
          privateTargets,
          time,
          filter,
          transform,
          bodies);
    }

    /** With a filter such as {@code data.amount > 100}, or with null without one. */
    public Settings withFilter(@Nullable String when) {
      return new Settings(
          role,
          publish,
          subscribe,
          tenants,
          ratePerSecond,
          privateTargets,
          keepFor,
          new Filter(when),
          transform,
          bodies);
    }

    public Settings withTransform(@Nullable String expression) {
      return new Settings(
          role,
          publish,
          subscribe,
          tenants,
          ratePerSecond,
          privateTargets,
          keepFor,
          filter,
          expression,
          bodies);
    }
  }
}

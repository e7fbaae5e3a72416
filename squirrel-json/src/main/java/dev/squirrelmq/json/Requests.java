package dev.squirrelmq.json;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Selection;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Request bodies that have no record of their own in the API. */
public final class Requests {
  private Requests() {}

  /** For {@code ack}, {@code skip} and {@code release}. */
  public record Receipts(List<String> receipts) {
    public Receipts {
      require("receipts", receipts);
    }
  }

  public record Nack(List<String> receipts, @Nullable Duration delay, @Nullable String error) {
    public Nack {
      require("receipts", receipts);
    }
  }

  public record Reject(List<String> receipts, @Nullable String error) {
    public Reject {
      require("receipts", receipts);
    }
  }

  /** Without a lease, that of a pull by default. */
  public record Extend(List<String> receipts, Duration lease) {
    public Extend(List<String> receipts, @Nullable Duration lease) {
      require("receipts", receipts);
      this.receipts = receipts;
      this.lease = lease == null ? Inlet.Request.DEFAULT.lease() : lease;
    }
  }

  /** For {@code rotate} and {@code rotate-secret}. */
  public record Rotate(@Nullable Duration grace) {}

  /** The selection's fields stand beside {@code state}. */
  public record Discard(Selection selection, DeliveryState state) {
    public Discard {
      require("state", state);
    }
  }

  /** The selection's fields stand beside {@code again}. */
  public record Replay(Selection selection, boolean again) {}

  private static void require(String field, @Nullable Object value) {
    if (value == null) {
      throw new SquirrelException.Invalid(field + " is required");
    }
  }
}

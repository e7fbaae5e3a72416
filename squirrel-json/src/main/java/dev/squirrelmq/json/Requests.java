package dev.squirrelmq.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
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

  /** An {@link Inlet.Request} in which every field may be left out. */
  public record Pull(
      @Nullable Integer max,
      @JsonProperty("wait") @Nullable Duration maxWait,
      @Nullable Duration lease) {
    public static Pull of(Inlet.Request request) {
      return new Pull(request.max(), request.maxWait(), request.lease());
    }

    public Inlet.Request withDefaults() {
      return new Inlet.Request(
          requireNonNullElse(max, Inlet.Request.DEFAULT.max()),
          requireNonNullElse(maxWait, Inlet.Request.DEFAULT.maxWait()),
          requireNonNullElse(lease, Inlet.Request.DEFAULT.lease()));
    }
  }

  /** For {@code ack}, {@code skip} and {@code release}. */
  public record Receipts(List<String> receipts) {
    public Receipts {
      required("receipts", receipts);
    }
  }

  public record Nack(List<String> receipts, @Nullable Duration delay, @Nullable String error) {
    public Nack {
      required("receipts", receipts);
    }
  }

  public record Reject(List<String> receipts, @Nullable String error) {
    public Reject {
      required("receipts", receipts);
    }
  }

  /** The lease has the same default as in a pull. */
  public record Extend(List<String> receipts, Duration lease) {
    public Extend(List<String> receipts, @Nullable Duration lease) {
      required("receipts", receipts);
      this.receipts = receipts;
      this.lease = lease == null ? Inlet.Request.DEFAULT.lease() : lease;
    }
  }

  /** For {@code rotate} and {@code rotate-secret}. */
  public record Rotate(@Nullable Duration grace) {}

  /** The selection's fields stand beside {@code state}. */
  public record Discard(Selection selection, DeliveryState state) {
    public Discard {
      required("state", state);
    }
  }

  /** The selection's fields stand beside {@code again}. */
  public record Replay(Selection selection, boolean again) {}

  static <T> T required(String field, @Nullable T value) {
    if (value == null) {
      throw new SquirrelException.Invalid(field + " is required");
    }
    return value;
  }
}

package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Body;
import dev.squirrelmq.Futures;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.spi.cron.CronLanguage;
import dev.squirrelmq.engine.spi.cron.Timetable;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.TickCursor;
import dev.squirrelmq.engine.tick.TickMessages;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The part of {@link SourceAdmin} that only schedules need. It leaves callers' rights to that. */
public record Schedules(
    CronLanguage cron, Publisher publisher, PayloadCodec codec, int maxBodySize) {
  private static final int SHOWN_TICKS = 5;

  void check(TickMessages messages, long now) {
    Source.Schedule schedule = messages.schedule();
    if (timetable(schedule).after(now) == Timetable.NEVER) {
      throw Rules.broken("cron", schedule.cron(), "matches no date");
    }
    Body body = messages.body();
    if (body.size() > maxBodySize) {
      throw SquirrelException.Invalid.tooLarge(
          "the body has " + body.size() + " bytes; squirrel.max-body-size allows " + maxBodySize);
    }
    if (schedule.data() != null) {
      try {
        codec.decode(body, Object.class);
      } catch (SquirrelException.Invalid e) {
        throw new SquirrelException.Invalid("data is not valid JSON: " + e.detail());
      }
    }
  }

  /** Fits a source's cursor to the settings that were just saved. */
  void saved(AppTransaction tx, String name, Source.Settings settings, @Nullable Source before) {
    boolean wasSchedule = before != null && before.settings() instanceof Source.Schedule;
    if (settings instanceof Source.Schedule schedule) {
      TickCursor old = wasSchedule ? cursor(tx, name) : new TickCursor(name, 0, tx.now() + 1);
      if (!old.paused()) {
        // From before any tick that is due, so that an edit loses none.
        long from = Math.max(old.last(), Math.min(tx.now(), old.next() - 1));
        TickCursor fitted = new TickCursor(name, old.last(), timetable(schedule).after(from));
        tx.flushAndUpdate(tables -> tables.sources().setCursor(tx.app().id(), fitted));
      }
    } else if (wasSchedule) {
      tx.flushAndUpdate(tables -> tables.sources().removeCursor(tx.app().id(), name));
    }
  }

  /** Returns whether that changed anything. */
  boolean setPaused(AppTransaction tx, Source source, boolean paused) {
    Timetable timetable = timetable(require(source));
    TickCursor old = cursor(tx, source.name());
    if (old.paused() != paused) {
      // The clock may have stepped back behind the last tick.
      long next = paused ? Pending.NEVER : timetable.after(Math.max(old.last(), tx.now()));
      TickCursor changed = new TickCursor(source.name(), old.last(), next);
      tx.reconfigure((tables, version) -> tables.sources().setCursor(tx.app().id(), changed));
    }
    return old.paused() != paused;
  }

  Published run(String app, Source source, long now) {
    TickMessages messages = new TickMessages(app, source.name(), require(source));
    return Futures.await(publisher.publish(messages.caller(), messages.at(now))).get(0);
  }

  /** The source with its state. A cursor is missing if the source has just been deleted. */
  Source show(Source source, @Nullable TickCursor cursor, long now) {
    boolean paused = cursor != null && cursor.paused();
    List<Instant> next =
        paused
            ? List.of()
            : upcoming(require(source), Math.max(now, cursor == null ? 0 : cursor.last()));
    return new Source(
        source.name(), source.settings(), source.version(), null, null, paused, next, null);
  }

  private List<Instant> upcoming(Source.Schedule schedule, long from) {
    Timetable timetable = timetable(schedule);
    return LongStream.iterate(
            timetable.after(from), tick -> tick != Timetable.NEVER, timetable::after)
        .limit(SHOWN_TICKS)
        .mapToObj(Instant::ofEpochMilli)
        .toList();
  }

  private Timetable timetable(Source.Schedule schedule) {
    return cron.parse(schedule.cron(), schedule.zone());
  }

  private static TickCursor cursor(AppTransaction tx, String name) {
    return tx.flushAndQuery(tables -> tables.sources().cursor(tx.app().id(), name)).orElseThrow();
  }

  private static Source.Schedule require(Source source) {
    if (source.settings() instanceof Source.Schedule schedule) {
      return schedule;
    }
    throw new SquirrelException.Conflict(
        "not-schedule",
        "only a schedule can be paused, resumed or run; the source %s has the type %s"
            .formatted(Rules.quote(source.name()), source.settings().type()));
  }
}

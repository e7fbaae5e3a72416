package dev.squirrelmq.client.inbox;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The scripts of the Redis inbox. A subscription's marks are one sorted set, by time; its keys
 * share a hash tag, so that a script can use them together in a Redis cluster.
 */
final class RedisMarkStore implements MarkStore {
  private static final String PREFIX = "squirrel:inbox:";
  private static final List<String> SUBSCRIPTIONS = List.of(PREFIX + "subscriptions");

  private final RedisScripts redis;
  private final Set<String> registered = ConcurrentHashMap.newKeySet();

  RedisMarkStore(RedisScripts redis) {
    this.redis = redis;
  }

  Turn acquire(Claim claim) {
    if (!registered.contains(claim.subscription())) {
      redis.run(
          "return tostring(redis.call('SADD', KEYS[1], ARGV[1]))",
          SUBSCRIPTIONS,
          List.of(claim.subscription()));
      registered.add(claim.subscription());
    }
    return Turn.valueOf(
        run(
            claim,
            """
            if redis.call('ZSCORE', KEYS[1], ARGV[1]) then return 'DONE' end
            if redis.call('SET', KEYS[2], ARGV[2], 'NX', 'PX', ARGV[3]) then return 'ACQUIRED' end
            return 'BUSY'
            """,
            claim.lease().toMillis()));
  }

  void extend(Claim claim) {
    run(
        claim,
        """
        if redis.call('GET', KEYS[2]) == ARGV[2] then redis.call('PEXPIRE', KEYS[2], ARGV[3]) end
        return ''
        """,
        claim.lease().toMillis());
  }

  void release(Claim claim) {
    run(
        claim,
        "if redis.call('GET', KEYS[2]) == ARGV[2] then redis.call('DEL', KEYS[2]) end return ''",
        0);
  }

  void complete(Claim claim, long now) {
    run(
        claim,
        """
        redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1])
        redis.call('DEL', KEYS[2])
        return ''
        """,
        now);
  }

  @Override
  public List<String> subscriptionsWithMarksBefore(long time) {
    String script = "return table.concat(redis.call('SMEMBERS', KEYS[1]), '\\n')";
    return redis
        .run(script, SUBSCRIPTIONS, List.of())
        .lines()
        .filter(subscription -> hasMarksBefore(subscription, time))
        .toList();
  }

  @Override
  public void renew(String subscription, List<String> messageIds, long before, long now) {
    List<String> args = new ArrayList<>(List.of(Long.toString(before), Long.toString(now)));
    args.addAll(messageIds);
    redis.run(
        """
        for i = 3, #ARGV do
          local marked = redis.call('ZSCORE', KEYS[1], ARGV[i])
          if marked and tonumber(marked) < tonumber(ARGV[1]) then
            redis.call('ZADD', KEYS[1], ARGV[2], ARGV[i])
          end
        end
        return ''
        """,
        List.of(marks(subscription)),
        args);
  }

  @Override
  public List<String> oldest(String subscription, long before) {
    String script =
        """
        local ids = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1000)
        return table.concat(ids, '\\n')
        """;
    return redis.run(script, List.of(marks(subscription)), List.of("(" + before)).lines().toList();
  }

  @Override
  public void remove(String subscription, List<String> messageIds, long before) {
    List<String> args = new ArrayList<>(List.of(Long.toString(before)));
    args.addAll(messageIds);
    redis.run(
        """
        for i = 2, #ARGV do
          local marked = redis.call('ZSCORE', KEYS[1], ARGV[i])
          if marked and tonumber(marked) < tonumber(ARGV[1]) then
            redis.call('ZREM', KEYS[1], ARGV[i])
          end
        end
        return ''
        """,
        List.of(marks(subscription)),
        args);
  }

  private boolean hasMarksBefore(String subscription, long time) {
    String script = "return tostring(redis.call('ZCOUNT', KEYS[1], '-inf', ARGV[1]))";
    return !redis.run(script, List.of(marks(subscription)), List.of("(" + time)).equals("0");
  }

  private String run(Claim claim, String script, long number) {
    String lease = PREFIX + "{" + claim.subscription() + "}:lease:" + claim.messageId();
    return redis.run(
        script,
        List.of(marks(claim.subscription()), lease),
        List.of(claim.messageId(), claim.holder(), Long.toString(number)));
  }

  private static String marks(String subscription) {
    return PREFIX + "{" + subscription + "}:done";
  }

  /** A request for the lease on a message. */
  record Claim(String subscription, String messageId, String holder, Duration lease) {}

  enum Turn {
    ACQUIRED,
    BUSY,
    DONE
  }
}

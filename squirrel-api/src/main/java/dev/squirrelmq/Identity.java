package dev.squirrelmq;

/**
 * Who a caller is.
 *
 * @param key the key's name, or {@code admin}
 * @param permissions the key's settings; the admin has an owner's
 * @param mq the node's broker, or {@code embedded}
 */
public record Identity(
    String app, String key, boolean admin, Key.Settings permissions, String mq) {}

/**
 * Kafka in and out. An embedded node runs on its application's client, so this package uses nothing
 * newer than kafka-clients 3.1.
 */
@NullMarked
package dev.squirrelmq.kafka;

import org.jspecify.annotations.NullMarked;

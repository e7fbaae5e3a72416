/** Feeds Squirrel's listeners from RabbitMQ queues, and sends the receipts of stock listeners. */
@NullMarked
package dev.squirrelmq.spring.rabbit;

import org.jspecify.annotations.NullMarked;

/** RabbitMQ in and out: targets, sources, returns, and a virtual host for each app. */
@NullMarked
package dev.squirrelmq.rabbitmq;

import org.jspecify.annotations.NullMarked;

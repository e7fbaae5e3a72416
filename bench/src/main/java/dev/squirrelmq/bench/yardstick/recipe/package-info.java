/** The wrapper that teams write by hand: Spring MVC, two log tables, RabbitMQ and a listener. */
@NullMarked
package dev.squirrelmq.bench.yardstick.recipe;

import org.jspecify.annotations.NullMarked;

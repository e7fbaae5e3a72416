/** Which subscriptions a topic reaches. */
@NullMarked
package dev.squirrelmq.engine.route;

import org.jspecify.annotations.NullMarked;

/** A broker plug-in on Redis Streams, written to be read. */
@NullMarked
package dev.squirrelmq.examples.redis;

import org.jspecify.annotations.NullMarked;

/** A node, wired from settings: see {@link dev.squirrelmq.server.Node}. */
@NullMarked
package dev.squirrelmq.server;

import org.jspecify.annotations.NullMarked;

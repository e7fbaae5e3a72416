/** What joins the parts of a running node, and the nodes of a cluster. */
@NullMarked
package dev.squirrelmq.engine.node;

import org.jspecify.annotations.NullMarked;

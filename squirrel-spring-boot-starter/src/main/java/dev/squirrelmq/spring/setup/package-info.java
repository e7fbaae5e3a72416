/** The starter's settings, and its link to a node. */
@NullMarked
package dev.squirrelmq.spring.setup;

import org.jspecify.annotations.NullMarked;

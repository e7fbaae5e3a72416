package dev.squirrelmq;

import java.lang.reflect.Type;

/** Turns payload objects into message bodies and back. A {@link Body} bypasses it. */
public interface PayloadCodec {
  Body encode(Object payload);

  /** Reads a body as the given type, or throws {@link SquirrelException.Invalid}. */
  Object decode(Body body, Type type);
}

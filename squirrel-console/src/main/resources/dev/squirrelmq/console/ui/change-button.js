import { html } from '../libraries.js';
import { useIdentity } from '../core/session.js';
import { Button } from './button.js';

/**
 * A button for an action that changes something. A viewer is not offered it.
 *
 * @param {Parameters<typeof Button>[0]} props
 */
export function ChangeButton(props) {
  return useIdentity().viewer ? null : html`<${Button} ...${props} />`;
}

// A row of tabs. It is one stop of the Tab key, within which the arrow keys, Home and End move.
import {html} from './dom.js';

export class Tabs {
  #tabs;
  #panel;

  /** @param titles by name */
  constructor(list, panel, titles, onOpen) {
    this.#panel = panel;
    this.#tabs = Object.entries(titles).map(([name, title]) => {
      const tab = html('button', {id: `tab-${name}`, role: 'tab', 'aria-controls': panel.id}, title, html('span', {class: 'tally'}));
      tab.addEventListener('click', () => onOpen(name));
      return tab;
    });
    list.append(...this.#tabs);
    list.addEventListener('keydown', event => {
      const shown = this.#tabs.filter(tab => !tab.hidden);
      const at = shown.indexOf(event.target);
      const to = {ArrowLeft: at - 1, ArrowRight: (at + 1) % shown.length, Home: 0, End: -1}[event.key];
      if (to !== undefined && !event.altKey && !event.metaKey) {
        event.preventDefault();
        shown.at(to).focus();
        shown.at(to).click();
      }
    });
  }

  select(name) {
    this.#panel.setAttribute('aria-labelledby', `tab-${name}`);
    for (const tab of this.#tabs) {
      tab.setAttribute('aria-selected', tab.id === `tab-${name}`);
      tab.tabIndex = tab.id === `tab-${name}` ? 0 : -1;
    }
  }

  focus() {
    this.#tabs.find(tab => tab.tabIndex === 0).focus();
  }
}

// An injected script is a classic one, so it loads the modules. They run once, however often this does.
// The browser waits for the value of the last statement, which is why this promise resolves to nothing.
import(chrome.runtime.getURL("content/main.js")).then(() => {});

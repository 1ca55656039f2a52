import { render } from "preact";
import { watchState } from "./core/draft";
import { App } from "./shell/App";
import "./styles/index.css";

watchState();
render(<App />, document.body);

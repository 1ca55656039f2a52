import { render } from "preact";
import "./styles/index.css";

render(<h1>Oddsmith</h1>, document.body);

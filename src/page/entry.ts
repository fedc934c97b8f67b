import { api } from './api';

Object.defineProperty(window, '__designGate', { value: api });
